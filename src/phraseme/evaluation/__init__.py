"""The PARSEME measures, and statistics over them."""
