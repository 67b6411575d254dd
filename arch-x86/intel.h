/* SPDX-License-Identifier: GPL-2.0 */
/* What an Intel table includes. */
#ifndef XPMU_X86_INTEL_H
#define XPMU_X86_INTEL_H

#include "arch-x86/intel/model/intel.h"
#include "events/x86/intel/shared.h"

#undef XPMU_FAMILY_IS_ENABLED
#define XPMU_FAMILY_IS_ENABLED	IS_ENABLED(CONFIG_XPMU_X86_INTEL)

#endif /* XPMU_X86_INTEL_H */
