/* Sums of the first powers, up to and including that of `last`. */
long sum_of_squares(int last);
long sum_of_cubes(int last);
