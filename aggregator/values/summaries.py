"""Telling a summary from what link-sharing sites put in its place."""

STAND_INS = ("Article URL:", "Comments URL:", "submitted by /u/")


def is_stand_in(summary: str) -> bool:
    return summary == "Comments" or summary.startswith(STAND_INS)
