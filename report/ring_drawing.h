#ifndef REPORT_RING_DRAWING_H
#define REPORT_RING_DRAWING_H

#include "suites/result.h"

#include <stdio.h>

/* An HTML figure: the ring as a dial with offset 0 at the top, and its positions in words. */
void draw_ring(FILE *out, const struct ring_picture *ring);

#endif
