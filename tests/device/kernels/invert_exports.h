/* Follows a second copy of a prime's inversion, to reach its insides.
 * From g = 0 no step swaps, so each lowers zeta by one. */
int FE_NAME(test_count_divsteps)(void)
{
    number f, d;
    fe zero;
    FE_NAME(set)(&zero, 0);
    return (int)(-1 - all_divsteps(&f, &d, &zero));
}
