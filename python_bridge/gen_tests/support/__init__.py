"""The source of the support file that guards written tests.

`support_file.py` joins these modules into one. They run under the user's pytest, so
they import only each other, the standard library and pytest. Workers use some too.
"""
