#include "report/ring_drawing.h"

#include "base/util.h"

#include <inttypes.h>

struct marker {
	const char *class, *name;
	const char *symbol, *shape; /* alike, so that print needs no colour */
	int64_t position;
};

static double degrees(const struct ring_picture *ring, int64_t position)
{
	return 360.0 * (double)position / (double)ring->size;
}

void draw_ring(FILE *out, const struct ring_picture *ring)
{
	const struct marker markers[] = {
		{ "head", "head", "&#9660;", "<path d=\"M0-33l-5-9h10z\"/>", ring->head },
		{ "tail", "tail", "&#9632;", "<path d=\"M-3-26h6v6h-6z\"/>", ring->tail },
		{ "psb", "first PSB", "&#9679;", "<circle cy=\"-30\" r=\"3.5\"/>",
		  ring->first_psb },
	};

	fprintf(out,
		"<figure class=\"ring\"><svg viewBox=\"-44 -44 88 88\" aria-hidden=\"true\">"
		"<circle class=\"older\" r=\"30\"/><circle class=\"newest\" r=\"30\" "
		"pathLength=\"360\" "
		"stroke-dasharray=\"%.1f 360\" transform=\"rotate(-90)\"/><text "
		"y=\"4\">%.2f&#215;</text>",
		degrees(ring, ring->head), (double)ring->written / (double)ring->size);
	for (size_t i = 0; i < ARRAY_SIZE(markers); i++)
		if (markers[i].position != RING_NO_POSITION)
			fprintf(out, "<g class=\"%s\" transform=\"rotate(%.1f)\">%s</g>",
				markers[i].class, degrees(ring, markers[i].position),
				markers[i].shape);

	fprintf(out,
		"</svg><ul><li class=\"faint\">%" PRId64
		" bytes, clockwise from the top; the newest lap is shaded</li>",
		ring->size);
	for (size_t i = 0; i < ARRAY_SIZE(markers); i++)
		if (markers[i].position != RING_NO_POSITION)
			fprintf(out, "<li><span class=\"%s\">%s</span> %s at %" PRId64 "</li>",
				markers[i].class, markers[i].symbol, markers[i].name,
				markers[i].position);
	fputs("</ul></figure>", out);
}
