"""The menus, sliders and buttons around the views."""
