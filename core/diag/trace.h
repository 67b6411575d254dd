/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM xpmu

#if !defined(XPMU_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define XPMU_TRACE_H

#include <linux/tracepoint.h>

TRACE_EVENT(xpmu_refusal,
	    TP_PROTO(const char *pmu, pid_t owner, const char *verdict, int error,
		     const char *reason),
	    TP_ARGS(pmu, owner, verdict, error, reason),
	    TP_STRUCT__entry(__string(pmu, pmu)
			     __field(pid_t, owner)
			     __string(verdict, verdict)
			     __field(int, error)
			     __string(reason, reason)),
	    TP_fast_assign(__assign_str(pmu);
			   __entry->owner = owner;
			   __assign_str(verdict);
			   __entry->error = error;
			   __assign_str(reason);),
	    TP_printk("pid=%d pmu=%s verdict=%s errno=%d reason=%s", __entry->owner,
		      __get_str(pmu), __get_str(verdict), __entry->error, __get_str(reason))
);

#endif /* XPMU_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
