"""The Python API, with one module for each subject. Each checks its arguments, and passes the call on.

A module that is slow to import is imported inside the method that needs it, so that listing stories loads no numpy.
"""
