"""Add up the squares of the first N numbers."""

import sys

from pyspark import SparkContext

with SparkContext() as spark:
    numbers = spark.range(1, int(sys.argv[1]) + 1)
    print("sum of squares:", numbers.map(lambda n: n * n).sum())
