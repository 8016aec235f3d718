/* The perf_event_open system call and its mappings. Each call returns 0, an fd, or -errno. */
#ifndef BASE_PERF_H
#define BASE_PERF_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PERF_CONFIG_WORDS 4
/* No PMU has it, so an event of this type gets as far as ENOENT. */
#define PERF_TYPE_NONE 0x7fffffff

/* Leaves room for config3, which headers before Linux 6.3 do not declare. */
union perf_attr {
	struct perf_event_attr fields;
	uint64_t words[17];
};

/* A disabled event that sees only user space, as GDB's do. */
union perf_attr perf_attr_user(uint32_t type);
/* config for @word 0, else config1, 2 or 3. */
uint64_t *perf_attr_config(union perf_attr *attr, unsigned int word);

/* aux_action, which headers before Linux 6.13 do not declare either. */
enum {
	AUX_START_PAUSED = 1,
	AUX_PAUSE = 2,
	AUX_RESUME = 4
};
void perf_attr_set_aux_action(union perf_attr *attr, uint32_t action);

/* Where an event counts. */
struct perf_place {
	int pid;   /* 0 for the calling thread, -1 for whatever runs on the CPU */
	int cpu;   /* -1 for any */
	int group; /* the leader's descriptor, or -1 */
	unsigned long flags;
};

#define PERF_THIS_THREAD ((struct perf_place){ 0, -1, -1, 0 })

int perf_open(const union perf_attr *attr, struct perf_place place);

struct perf_layout {
	size_t data_pages;
	size_t aux_pages; /* may be 0 */
	bool overwrite;	  /* applies to the AUX ring if there is one, else to the data ring */
};

struct perf_mapping {
	struct perf_event_mmap_page *header;
	uint8_t *data, *aux;
	size_t data_size, aux_size;
};

/* After a failure, the header may be mapped without the AUX ring. */
int perf_map(int fd, const struct perf_layout *layout, struct perf_mapping *mapping);
void perf_unmap(struct perf_mapping *mapping);

size_t page_size(void);

#endif
