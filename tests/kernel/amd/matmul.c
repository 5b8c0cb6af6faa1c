// SPDX-License-Identifier: GPL-2.0
/* matmul N: multiply two N by N matrices. That is 2 N^3 FLOPs, and the program has no others. */
#include <err.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	long n = argc == 2 ? atol(argv[1]) : 0;
	double *a, *b, *c;

	if (n < 1 || n > 4096)
		errx(2, "usage: matmul N, with N from 1 to 4096");
	a = calloc(3 * n * n, sizeof(*a));
	if (!a)
		err(1, "calloc");
	b = a + n * n;
	c = b + n * n;

	for (long i = 0; i < n * n; i++) {
		a[i] = 2;
		b[i] = 3;
	}

	for (long i = 0; i < n; i++)
		for (long k = 0; k < n; k++)
			for (long j = 0; j < n; j++)
				c[i * n + j] += a[i * n + k] * b[k * n + j];

	return (long)c[n * n - 1] != 6 * n;
}
