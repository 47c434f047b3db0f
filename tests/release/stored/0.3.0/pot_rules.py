def to_milliseconds(seconds):
    return seconds * 1000


def to_seconds(milliseconds):
    return milliseconds // 1000
