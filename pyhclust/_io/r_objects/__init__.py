"""R's serialised objects, on the rdata library, which is slow to import."""
