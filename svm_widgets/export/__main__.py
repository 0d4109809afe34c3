"""The process that draws a `Still`: a pickled sheet comes in, and a PNG goes out."""

import pickle
import sys

from svm_widgets.export.page import encoded

sys.stdout.buffer.write(encoded(pickle.load(sys.stdin.buffer), "png", zoom=float(sys.argv[1])))
