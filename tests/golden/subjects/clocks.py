import platform
import random
import time
import uuid
from datetime import datetime


def ticket() -> str:
    time.sleep(5)
    return f"{datetime.now():%Y-%m-%d}/{random.randrange(1000)}"


def job() -> tuple[str, float, str]:
    return platform.node(), time.time(), uuid.uuid4().hex
