#include "base/perf.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

union perf_attr perf_attr_user(uint32_t type)
{
	union perf_attr attr = { .words = { 0 } };

	attr.fields.type = type;
	/* An older kernel accepts a longer structure as long as the rest is zero. */
	attr.fields.size = sizeof(attr);
	attr.fields.disabled = 1;
	attr.fields.exclude_kernel = 1;
	attr.fields.exclude_hv = 1;
	return attr;
}

uint64_t *perf_attr_config(union perf_attr *attr, unsigned int word)
{
	static const size_t offsets[PERF_CONFIG_WORDS] = {
		offsetof(struct perf_event_attr, config),
		offsetof(struct perf_event_attr, config1),
		offsetof(struct perf_event_attr, config2),
		128,
	};

	return &attr->words[offsets[word] / sizeof(uint64_t)];
}

void perf_attr_set_aux_action(union perf_attr *attr, uint32_t action)
{
	memcpy((char *)attr + 116, &action, sizeof(action));
}

int perf_open(const union perf_attr *attr, struct perf_place place)
{
	/* The kernel writes to the structure when it refuses its size. */
	union perf_attr copy = *attr;
	long fd =
		syscall(SYS_perf_event_open, &copy, place.pid, place.cpu, place.group, place.flags);

	return fd < 0 ? -errno : (int)fd;
}

size_t page_size(void)
{
	return (size_t)sysconf(_SC_PAGESIZE);
}

/* The kernel overwrites a ring whose reader could not store a tail. */
static void *map_ring(int fd, size_t size, size_t offset, bool overwrite)
{
	return mmap(NULL, size, overwrite ? PROT_READ : PROT_READ | PROT_WRITE, MAP_SHARED, fd,
		    (off_t)offset);
}

int perf_map(int fd, const struct perf_layout *layout, struct perf_mapping *mapping)
{
	size_t aux_offset = (1 + layout->data_pages) * page_size();
	void *area = map_ring(fd, aux_offset, 0, layout->overwrite && !layout->aux_pages);

	if (area == MAP_FAILED)
		return -errno;
	*mapping = (struct perf_mapping){
		.header = area,
		.data = (uint8_t *)area + page_size(),
		.data_size = layout->data_pages * page_size(),
		.aux_size = layout->aux_pages * page_size(),
	};
	if (!layout->aux_pages)
		return 0;

	mapping->header->aux_offset = aux_offset;
	mapping->header->aux_size = mapping->aux_size;
	area = map_ring(fd, mapping->aux_size, aux_offset, layout->overwrite);
	if (area == MAP_FAILED)
		return -errno;
	mapping->aux = area;
	return 0;
}

void perf_unmap(struct perf_mapping *mapping)
{
	if (mapping->aux)
		munmap(mapping->aux, mapping->aux_size);
	if (mapping->header)
		munmap(mapping->header, page_size() + mapping->data_size);
	*mapping = (struct perf_mapping){ 0 };
}
