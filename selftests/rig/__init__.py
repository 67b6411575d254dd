# SPDX-License-Identifier: GPL-2.0
"""Build kernels with xpmu in them, boot them under QEMU, and run the tests."""
