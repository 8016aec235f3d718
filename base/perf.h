/* The perf_event_open system call and its mappings. Each call returns 0, an fd, or -errno. */
#ifndef BASE_PERF_H
#define BASE_PERF_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PERF_CONFIG_WORDS 4

/* Leaves room for config3, which headers before Linux 6.3 do not declare. */
union perf_attr {
	struct perf_event_attr fields;
	uint64_t words[17];
};

/* A disabled event that sees only user space, as GDB's do. */
union perf_attr perf_attr_user(uint32_t type);
/* Adds @bits to config (@word 0) or to config1, 2 or 3. */
void perf_attr_add_config(union perf_attr *attr, unsigned int word, uint64_t bits);

/* Opens the event for the calling thread, on any CPU. */
int perf_open(const union perf_attr *attr, unsigned long flags);

struct perf_layout {
	size_t data_pages;
	size_t aux_pages; /* may be 0 */
	bool overwrite;	  /* applies to the AUX ring if there is one, else to the data ring */
};

struct perf_mapping {
	struct perf_event_mmap_page *header;
	const uint8_t *data, *aux;
	size_t data_size, aux_size;
};

/* The mappings last as long as the process: only short-lived children make them. */
int perf_map(int fd, const struct perf_layout *layout, struct perf_mapping *mapping);

size_t page_size(void);

#endif
