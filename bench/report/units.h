/* Numbers as people read them: three significant digits and a unit that suits their size. */
#ifndef TASKLAB_BENCH_REPORT_UNITS_H
#define TASKLAB_BENCH_REPORT_UNITS_H

typedef enum tl_unit {
    TL_UNIT_PLAIN,       /* 12.5, 128 k */
    TL_UNIT_NANOSECONDS, /* 1.25 ms */
    TL_UNIT_PER_SECOND,  /* 3.40 M/s */
    TL_UNIT_FRACTION,    /* 0.125 is 12.5% */
} tl_unit;

/* Returned by value, so that tl_quantity_of(...).text can be an argument of printf. */
typedef struct tl_quantity {
    char text[32];
} tl_quantity;

/* NaN gives a dash. */
tl_quantity tl_quantity_of(double value, tl_unit unit);

/* The same without trailing zeros, for the ticks of an axis. */
tl_quantity tl_quantity_brief(double value, tl_unit unit);

/* The same with up to nine decimals, for numbers that three digits would not tell apart. */
tl_quantity tl_quantity_precise(double value, tl_unit unit);

#endif
