# SPDX-License-Identifier: MIT
"""The parts of make-profile.py: a simulated job, and a writer for each format."""
