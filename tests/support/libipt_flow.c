#include "tests/support/libipt_flow.h"

#include "suites/workload.h"

#include <intel-pt.h>
#include <string.h>

static int read_own_code(uint8_t *buffer, size_t size, const struct pt_asid *space, uint64_t ip,
			 void *context)
{
	struct code_map code = workload_code();

	(void)space;
	(void)context;
	if (!code_next_site(&code, ip))
		return -pte_nomap;
	memcpy(buffer, (const void *)(uintptr_t)ip, size); /* NOLINT(performance-no-int-to-ptr) */
	return (int)size;
}

static bool is_near_branch(const struct pt_insn *instruction)
{
	return instruction->iclass == ptic_call || instruction->iclass == ptic_return ||
	       instruction->iclass == ptic_jump || instruction->iclass == ptic_cond_jump;
}

static int follow(struct pt_insn_decoder *decoder, struct branch_list *branches)
{
	struct pt_insn previous = { .iclass = ptic_other }, next;
	int status = pt_insn_sync_forward(decoder);

	while (status >= 0) {
		struct pt_event event;

		if (status & pts_event_pending) {
			status = pt_insn_event(decoder, &event, sizeof(event));
			continue;
		}
		status = pt_insn_next(decoder, &next, sizeof(next));
		if (status >= 0 && is_near_branch(&previous))
			branch_list_add(branches, previous.ip, next.ip,
					previous.iclass != ptic_cond_jump ||
						next.ip != previous.ip + previous.size);
		previous = next;
	}
	return status;
}

const char *libipt_flow_decode(uint8_t *bytes, size_t size, struct branch_list *branches)
{
	struct pt_insn_decoder *decoder;
	struct pt_config config;
	int status;

	pt_config_init(&config);
	config.begin = bytes;
	config.end = bytes + size;
	config.errata.bdm70 = 1;
	decoder = pt_insn_alloc_decoder(&config);
	if (!decoder)
		return "no decoder";
	pt_image_set_callback(pt_insn_get_image(decoder), read_own_code, NULL);
	status = follow(decoder, branches);
	pt_insn_free_decoder(decoder);
	return status == -pte_eos ? NULL : pt_errstr(pt_errcode(status));
}
