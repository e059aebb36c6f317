# A small C project, for a build in a foreign root.
CC = gcc
CFLAGS = -O2

answer: sums
	./sums >$@

sums: main.o squares.o cubes.o
	$(CC) -o $@ $^
