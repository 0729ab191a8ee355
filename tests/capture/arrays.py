"""A PyOpenCL script. Every kernel that it launches is one that PyOpenCL itself writes."""

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pyopencl.clmath as clmath

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
numbers = cl_array.to_device(queue, np.arange(5000, dtype=np.int32) % 17)
reals = clmath.sqrt(numbers.astype(np.float32) * 0.5 + 1)
print(cl_array.dot(reals, reals).get(), cl_array.max(numbers[64:128]).get())
print(cl_array.cumsum(numbers).get()[-1])
