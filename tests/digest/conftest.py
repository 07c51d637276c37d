from tests.support.mail import mailbox, strict_mailbox  # noqa: F401
from tests.support.web import site  # noqa: F401
