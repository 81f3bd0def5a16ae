"""A second implementation of the atmosphere, in plain NumPy, to check the program against.

It was written from the equations and not from the C++ code, so that the two do not share mistakes.
It is frozen: new physics is tested against published results, and is not added here.
"""
