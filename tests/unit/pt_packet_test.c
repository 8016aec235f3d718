/* Edges only: tests/corpus_pt.t compares whole listings. */
#include "base/util.h"
#include "decode/pt_packet.h"
#include "tests/support/unit.h"

#include <errno.h>

#define PSB "\x02\x82\x02\x82\x02\x82\x02\x82\x02\x82\x02\x82\x02\x82\x02\x82"
#define READER(text) \
	(&(struct pt_reader){ .bytes = (const uint8_t *)(text), .size = sizeof(text) - 1 })

static size_t sync_offset(struct pt_reader *reader)
{
	assert_true(pt_reader_sync(reader));
	return reader->offset;
}

TEST(sync_is_not_fooled_by_a_payload_that_ends_like_a_psb)
{
	assert_int_equal(sync_offset(READER("\x2d\x02\x82" PSB "\x02\x23")), 3);
	assert_int_equal(sync_offset(READER("\x00" PSB PSB)), 1);
	assert_false(pt_reader_sync(READER("\x02\x82\x02\x82")));
}

TEST(a_cut_packet_is_told_from_a_bad_one)
{
	struct pt_item packet;

	assert_int_equal(pt_reader_next(READER(""), &packet), -ENODATA);
	assert_int_equal(pt_reader_next(READER("\x02"), &packet), -EMSGSIZE);
	assert_int_equal(pt_reader_next(READER("\x02\xc3"), &packet), -EMSGSIZE);
	assert_int_equal(pt_reader_next(READER("\x07\x01"), &packet), -EMSGSIZE);
	assert_int_equal(pt_reader_next(READER("\x02\xff"), &packet), -EBADMSG);
	assert_int_equal(pt_reader_next(READER("\xad........"), &packet), -EBADMSG);
	assert_int_equal(pt_reader_next(READER("\x02\xa3\0\0\0\0\0\0"), &packet), -EBADMSG);
	assert_int_equal(pt_reader_next(READER("\x02\x82 is no psb at all"), &packet), -EBADMSG);
}

TEST(a_psb_forgets_the_last_ip)
{
	struct pt_reader *reader = READER("\x6d\x00\x00\x00\x00\x00\x80" PSB "\x2d\x34\x12");
	struct pt_item packet;

	assert_int_equal(pt_reader_next(reader, &packet), 0);
	assert_int_equal(packet.ip, 0xffff800000000000);
	assert_int_equal(pt_reader_next(reader, &packet), 0);
	assert_int_equal(pt_reader_next(reader, &packet), 0);
	assert_int_equal(packet.ip, 0x1234);
}

TEST(bip_is_a_short_tnt_outside_a_block)
{
	static const enum pt_kind kinds[] = { PT_TNT_8, PT_BBP,	    PT_MTC,  PT_BIP,
					      PT_BBP,	PT_BIP,	    PT_BEP,  PT_TNT_8,
					      PT_BBP,	PT_TIP_PGD, PT_TNT_8 };
	struct pt_reader *reader = READER("\x0c"
					  "\x02\x63\x04"
					  "\x59\x01"
					  "\x0cghijklmn"
					  "\x02\x63\x81"
					  "\x14wxyz"
					  "\x02\x33"
					  "\x0c"
					  "\x02\x63\x04"
					  "\x01"
					  "\x0c");
	struct pt_item packets[ARRAY_SIZE(kinds)];

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		assert_int_equal(pt_reader_next(reader, &packets[i]), 0);
		assert_int_equal(packets[i].kind, kinds[i]);
	}
	assert_int_equal(packets[3].payload, 0x6e6d6c6b6a696867);
	assert_int_equal(packets[3].block_type, 4);
	assert_int_equal(packets[3].item_id, 1);
	assert_int_equal(packets[5].payload, 0x7a797877);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sync_is_not_fooled_by_a_payload_that_ends_like_a_psb),
		cmocka_unit_test(a_cut_packet_is_told_from_a_bad_one),
		cmocka_unit_test(a_psb_forgets_the_last_ip),
		cmocka_unit_test(bip_is_a_short_tnt_outside_a_block),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
