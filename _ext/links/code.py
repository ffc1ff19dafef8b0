"""Link the library's names, in a page's code and in its prose, to the reference."""

import importlib
import pkgutil
import re
from functools import cache
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from .highlighted import link, link_equations, link_names, parse, text_of
from .names import LIBRARY, Instance, Scope, Use, uses
from .prose import ancestors

# The first choice steps over whatever may not hold a link.
_CODE = re.compile(
    r"<(a|script|button|label|summary|h\d)\b.*?</\1>"
    r'|<div class="[^"]*highlight-(?P<language>\w+)[^>]*><div class="highlight">'
    r"<pre>(?P<block>.*?)</pre>"
    r'|<code class="docutils literal[^>]*>(?P<inline>.*?)</code>',
    re.DOTALL,
)


def note_sections(app: Sphinx, doctree: nodes.document) -> None:
    app.env.metadata[app.env.docname]["entry_sections"] = {
        anchor: next(a for a in ancestors(entry) if isinstance(a, nodes.section))["ids"][0]
        for entry in doctree.findall(addnodes.desc_signature)
        for anchor in entry["ids"]
    }


def _identity(value: Any) -> int:
    """A class method is a new object each time that it is looked up."""
    return id(getattr(value, "__func__", value))


class Reference:
    """Where the reference describes each object, as a page and an anchor."""

    def __init__(self, app: Sphinx) -> None:
        self._entries: dict[str, tuple[str, str]] = {}
        self._objects: dict[int, tuple[str, str]] = {}
        self._methods: dict[str, tuple[str, str]] = {}
        for name, _, kind, page, anchor, priority in app.env.get_domain("py").get_objects():
            self._entries[name] = page, anchor
            if priority < 0 or kind not in ("class", "exception", "function", "method"):
                continue
            self._objects.setdefault(_identity(pkgutil.resolve_name(name)), (page, anchor))
            # `sample` could be anyone's method, but `log_prob` is ours. If several classes have
            # it, a call on an unknown one leads to the section that holds them.
            if kind == "method" and "_" in (method := name.rpartition(".")[2]):
                section = app.env.metadata[page]["entry_sections"][anchor]
                self._methods[method] = page, section if method in self._methods else anchor

    def find(self, use: Use) -> tuple[str, str] | None:
        kind = use.owner.kind if isinstance(use.owner, Instance) else use.owner
        if isinstance(kind, type) and (entry := self._objects.get(id(kind))):
            own = self._entries.get(f"{entry[1]}.{use.name}")
            if own or callable(use.value):
                return own or self._objects.get(_identity(use.value), entry)
        if use.value is None and use.owner is None and hasattr(use.node, "attr"):
            return self._methods.get(use.name)
        return self._objects.get(_identity(use.value))


@cache
def _reference(app: Sphinx) -> Reference:
    return Reference(app)


def link_code(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if doctree is None:
        return
    library = importlib.import_module(LIBRARY)
    scope: Scope = {"bb": library, LIBRARY: library}
    public = {name: getattr(library, name) for name in getattr(library, "__all__", [])}

    def address_of(use: Use) -> str | None:
        entry = _reference(app).find(use)
        return entry and f"{app.builder.get_relative_uri(page, entry[0])}#{entry[1]}"

    def linked(code: re.Match[str]) -> str:
        if (block := code["block"]) is not None:
            if code["language"].startswith(("python", "ipython")):
                block = link_names(block, scope, address_of)
            return code[0].replace(code["block"], link_equations(block, app, page))
        if code["inline"] is not None:
            # Prose may name `fit_rbm` without its module. The last name of `a.b(c)` is `b`.
            head = text_of(code["inline"]).split("(")[0]
            named = list(uses(parse(head), public | scope))
            is_one_word = re.search(r"\w-\w", head)  # as `long-ais` is, and no subtraction
            if named and not is_one_word and (address := address_of(named[-1])):
                return link(address, code[0])
        return code[0]

    context["body"] = _CODE.sub(linked, context["body"])


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", note_sections)
    app.connect("html-page-context", link_code)
