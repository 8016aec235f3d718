/* pt_list FILE [--no-sync]: each packet's offset, kind and flow payload, in ptdump's notation. */
#include "decode/pt_packet.h"
#include "probes/source.h"

#include <errno.h>
#include <inttypes.h>

static void print_packet(const struct pt_item *packet)
{
	printf("%zx %s", packet->offset, pt_kind_name(packet->kind));
	if (packet->has_ip)
		printf(" %016" PRIx64, packet->ip);
	if (packet->tnt_count)
		putchar(' ');
	for (unsigned int bit = packet->tnt_count; bit--;)
		putchar(packet->tnt_bits >> bit & 1 ? '!' : '.');
	puts(packet->owns_next_fup ? " +fup" : "");
}

int main(int argc, char **argv)
{
	struct source files = source_live();
	struct pt_reader reader = { 0 };
	struct arena arena = { 0 };
	struct pt_item packet = { 0 };
	const char *bytes;

	if (argc < 2 || files.read(&files, &arena, argv[1], &bytes, &reader.size))
		return 2;
	reader.bytes = (const uint8_t *)bytes;
	for (bool more = argc > 2 || pt_reader_sync(&reader); more;) {
		size_t last_good = packet.offset;
		int err = pt_reader_next(&reader, &packet);

		if (!err) {
			print_packet(&packet);
			continue;
		}
		if (err != -EBADMSG)
			break;
		printf("%zx error\n", reader.offset);
		/* The last packet may have been cut short by the PSB that it then swallowed. */
		reader.offset = last_good + 1;
		more = pt_reader_sync(&reader);
	}
	arena_release(&arena);
	return 0;
}
