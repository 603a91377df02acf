"""The basemaps and DEMs that users load. Each is cut into web tiles once, so that serving one is a look-up."""
