"""A second implementation of the atmosphere, in plain NumPy, to check the program against.

It was written from the equations and not from the C++ code, so that the two do not share mistakes.
"""
