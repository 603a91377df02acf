"""The slow renderer: a path tracer that carries every narrow bin, and multiplies spectra before it integrates them."""
