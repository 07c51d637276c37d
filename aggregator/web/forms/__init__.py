"""What holds for every form: it is carried out once, and neither an error nor an old page costs anything."""
