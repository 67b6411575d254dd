/* SPDX-License-Identifier: GPL-2.0 */
/* Tables of format version 1 include this header under this name. */
#include "events/arm/v7/any-core.h"
