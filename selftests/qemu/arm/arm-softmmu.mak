# SPDX-License-Identifier: GPL-2.0
CONFIG_ARM_VIRT=y
CONFIG_RASPI=y
CONFIG_REALVIEW=y
CONFIG_VEXPRESS=y

# target/arm does not link without these.
CONFIG_SEMIHOSTING=y
CONFIG_ARM_COMPATIBLE_SEMIHOSTING=y
CONFIG_ARM_V7M=y

# The boards create these, but do not select them.
CONFIG_OR_IRQ=y
CONFIG_SPLIT_IRQ=y
CONFIG_UNIMP=y
