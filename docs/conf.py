"""Sphinx's settings. `make docs` builds the site into build/docs, and any warning fails it."""

import sys
from pathlib import Path

import saddlesim

sys.path.insert(0, str(Path(__file__).parent))  # for generated_pages.py

project = "saddlesim"
release = saddlesim.__version__
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "generated_pages"]

# Pages are plain Markdown, whose links to headings work as they do in the repository.
myst_heading_anchors = 3
smartquotes_action = "D"  # dashes only: curled quotes would spoil values such as "exact"
highlight_language = "text"  # for equations in docstrings

# The tutorial is stored without outputs, so the site runs it.
nb_execution_mode = "force"
nb_execution_in_temp = True
nb_execution_raise_on_error = True
nb_execution_timeout = 300

default_role = "literal"  # in docstrings, `this` is code
add_module_names = False
toc_object_entries = False  # each name has a heading of its own
autodoc_member_order = "bysource"
autodoc_inherit_docstrings = False
autodoc_typehints = "none"  # the docstrings give each type in words
# What the package's own modules call on each other, and a user never needs.
autodoc_default_options = {
    "exclude-members": "at, early, resolve, turned, with_landscape, has_users_minimiser, "
    "Parameter, is_list, require_dense, symmetric"
}
napoleon_google_docstring = False
napoleon_use_ivar = True
napoleon_use_param = False  # so that parameters which share a description show it once
napoleon_use_rtype = False

html_theme = "furo"
html_title = "saddlesim"
html_static_path = ["site.css"]
html_css_files = ["site.css"]
html_show_copyright = False
html_copy_source = False
