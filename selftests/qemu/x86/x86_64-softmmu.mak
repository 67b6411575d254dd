# SPDX-License-Identifier: GPL-2.0
# The rig builds one QEMU target for each of these files, with just these boards.
CONFIG_I440FX=y
