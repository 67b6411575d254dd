// SPDX-License-Identifier: GPL-2.0
/*
 * Ask libxpmu where events would be counted:
 *
 *	cc example.c $(pkg-config --cflags --libs xpmu)
 *	./a.out cortex-a8 '{cycles,instructions}'
 */
#include <stdio.h>
#include <xpmu.h>

static void print_answer(const struct xpmu_answer *answer)
{
	if (!answer->fits) {
		printf("no: %s\n", answer->reason);
		return;
	}

	for (unsigned int pass = 0; pass < answer->nr_passes; pass++) {
		for (unsigned int i = 0; i < answer->passes[pass]->nr_events; i++) {
			const struct xpmu_event_info *event = answer->passes[pass]->events[i];

			/* event->attr is ready for perf_event_open(). */
			printf("pass %u: %s on %s\n", pass + 1, event->name, event->counter);
		}
	}
}

int main(int argc, char **argv)
{
	struct xpmu_error error = { -1, "give a CPU and a list of events" };
	struct xpmu_model *model = argc == 3 ? xpmu_open(argv[1], &error) : NULL;
	struct xpmu_answer *answer = model ? xpmu_ask(model, argv[2], 0, &error) : NULL;
	int status = answer ? !answer->fits : 2;

	if (answer)
		print_answer(answer);
	else
		fprintf(stderr, "%s\n", error.message);

	xpmu_answer_free(answer);
	xpmu_close(model);
	return status;
}
