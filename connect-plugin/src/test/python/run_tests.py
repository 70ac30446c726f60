"""Runs the tests in this folder, and exits at once.

On an orderly exit, a session that is collected can wait for ever for its channel to close.
"""

import os
import unittest
from pathlib import Path

suite = unittest.defaultTestLoader.discover(str(Path(__file__).parent))
result = unittest.TextTestRunner().run(suite)
os._exit(0 if result.testsRun > 0 and result.wasSuccessful() else 1)
