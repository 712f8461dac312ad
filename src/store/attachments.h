/* The group `attachments`: the bytes of each file that the experiment names, compressed. The
 * attribute `resolved` lists their names and checksums, in the same order. */
#pragma once

#include "store/h5.h"

void attachments_write(H5 *h5, const Attachments *attachments, Arena *arena);

/* Gives each item its bytes and size only. False if one cannot be read. */
bool attachments_read(H5 *h5, Arena *arena, Attachments *attachments);
