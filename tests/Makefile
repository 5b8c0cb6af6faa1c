# SPDX-License-Identifier: GPL-2.0
# Each NAME.c here becomes $(OUT)/NAME, for guests to run.

CFLAGS := -O2 -g -fno-omit-frame-pointer -Wall -D_GNU_SOURCE -pthread

all: $(patsubst %.c,$(OUT)/%,$(wildcard *.c))

$(OUT)/%: %.c $(wildcard *.h) | $(OUT)
	$(CC) $(CFLAGS) -o $@ $< -lm

$(OUT):
	mkdir -p $@

.DELETE_ON_ERROR:
