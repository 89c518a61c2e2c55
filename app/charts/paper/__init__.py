"""What the figures that Python draws have in common, whether HoloViews or a template draws them."""
