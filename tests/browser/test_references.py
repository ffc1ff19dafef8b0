"""Everything referred to is one click away: links, previews, the source, and search."""

import re

import pytest
from playwright.sync_api import expect

PHONE = 390
# The chapter, a link in it, and words that its preview must hold.
PREVIEWS = {
    "equation": ("03_energies", "p a[href='#equation-3-4']", "Equation 3.4"),
    "equation elsewhere": (
        "04_sampling",
        "p a[href^='03_energies.html#equation-']",
        "in chapter 3",
    ),
    "term": ("03_energies", "a.term[href$='#term-mixture']", "picks one of several components"),
    "citation": ("03_energies", "a[href$='#hopfield-1982']", "(1982)"),
}
each_preview = pytest.mark.parametrize(("name", "link", "words"), PREVIEWS.values(), ids=PREVIEWS)


def check_preview(page, words):
    preview = page.get_by_role("tooltip")
    expect(preview).to_contain_text(words)
    expect(preview).to_be_in_viewport(ratio=1)
    assert "\\" not in preview.inner_text()
    assert preview.locator("mjx-merror").count() == 0
    if words.startswith("Equation"):
        expect(preview.locator("mjx-container")).to_be_visible()
    return preview


def find(page, selector):
    link = page.locator(f"article {selector}:visible").first
    link.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")
    return link


@each_preview
def test_hover_and_focus_show_a_preview(open_page, name, link, words):
    page = open_page(name)
    link = find(page, link)
    link.hover()
    preview = check_preview(page, words)
    page.mouse.move(0, 0)
    expect(preview).to_be_hidden()

    page.keyboard.press("Shift")
    link.focus()
    check_preview(page, words)
    expect(link).to_have_accessible_description(re.compile(re.escape(words)))
    page.keyboard.press("Escape")
    expect(preview).to_be_hidden()
    address = link.evaluate("e => e.href")
    page.keyboard.press("Enter")
    expect(page).to_have_url(address)
    expect(page.locator(":target")).to_be_in_viewport()


@each_preview
def test_one_tap_previews_and_a_second_follows(open_page, name, link, words):
    page = open_page(name, width=PHONE, touch=True, dark=True)
    link, start = find(page, link), page.url
    address = link.evaluate("e => e.href")
    link.tap()
    check_preview(page, words)
    assert page.url == start
    link.tap()
    expect(page).to_have_url(address)


def test_an_equation_in_a_solution_is_a_link(open_page):
    page = open_page("05_learning")
    link = page.locator("details.solution a[href^='#equation-5-']").first
    link.locator("xpath=ancestor::details/summary").click()
    number = re.search(r"5\.\d+", link.inner_text())[0]
    link.click()
    expect(page.locator(".equation:target")).to_contain_text(f"({number})")
    expect(page.locator(".equation:target")).to_be_in_viewport()


def test_a_term_s_preview_leads_to_where_it_is_defined(open_page):
    page = open_page("04_sampling")
    find(page, "a.term[href$='#term-logistic-rule']").hover()
    page.get_by_role("tooltip").get_by_role("link").click()
    expect(page).to_have_url(re.compile("03_energies"))
    expect(page.locator("strong:target")).to_have_text("logistic rule")


def test_names_in_code_lead_to_the_reference_and_on_to_the_source(open_page):
    page = open_page("03_energies")
    links = page.eval_on_selector_all("a.code-link", "all => all.map(a => [a.textContent, a.hash])")
    for name, entry in {
        "all_states": "all_states",
        "network": "plots.network",
        "TooLargeError": "TooLargeError",
        "BoltzmannMachine.from_spins": "BoltzmannMachine.from_spins",
    }.items():
        assert [name, f"#boltzbook.{entry}"] in links
    assert "log_prob" in dict(links)
    assert not {"np", "zeros", "states", "sum"} & set(dict(links))

    find(page, "pre a.code-link[href$='#boltzbook.all_states']").click()
    page.locator("dt:target").get_by_role("link", name="source").click()
    expect(page.locator(".source-listing :target")).to_contain_text("def all_states(")
    expect(page.locator(".source-listing :target")).to_be_in_viewport()


def test_a_hyphenated_name_is_not_taken_for_the_function_that_ends_it(open_page):
    page = open_page("results")
    expect(page.locator("article code", has_text="rbm-500-long-ais")).to_have_count(1)
    expect(page.locator("article a", has_text="rbm-500-long-ais")).to_have_count(0)


def test_every_function_and_class_of_the_reference_has_its_source(open_page):
    page = open_page("reference")
    entries = "dl.py:is(.function, .class, .method) > dt"
    assert page.locator(entries).count() > 50
    assert page.locator(f"{entries}:not(:has(a[href*='#L-']))").all_inner_texts() == []


def test_a_name_in_the_source_leads_to_its_definition(open_page):
    page = open_page("source/plots/_network", width=PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
    page.locator("a.code-link", has_text="graph_of").last.click()
    expect(page.locator(".source-listing :target")).to_contain_text("def graph_of(")


def test_pages_lead_to_their_slides(open_page):
    for name, title in {"03_energies": "Energies", "welcome": "Energies"}.items():
        page = open_page(name)
        with page.expect_popup() as opened:
            page.get_by_role("link", name="Slides", exact=True).first.click()
        expect(opened.value).to_have_url(re.compile("/slides/"))
        expect(opened.value.get_by_text(title).first).to_be_visible()


def search(open_page, query):
    page = open_page("search")
    page.locator(".bd-search-container input[name=q]").fill(query)
    page.keyboard.press("Enter")
    expect(page.locator(".search-summary")).to_contain_text("Search finished")
    expect(page.locator("ul.search")).not_to_contain_text("\\")
    return page.locator("ul.search > li")


@pytest.mark.parametrize(
    ("query", "term", "chapter"),
    [
        ("partition function", "Partition function", "03_energies"),
        ("Free Energies", "Free energy", "06_rbms"),
        ("energy", "Energy", "03_energies"),
        ("ais", "Annealed importance sampling (AIS)", "10_measuring_likelihood"),
        ("Bayes rule", "Bayes’ rule", "01_naive_models"),
    ],
)
def test_search_finds_a_definition_first(open_page, query, term, chapter):
    results = search(open_page, query)
    expect(results.first.locator("a").first).to_have_text(term)
    expect(results.first.locator("a.onward")).to_have_attribute("href", re.compile(chapter))
    excerpts = results.locator("p.context").all_inner_texts()
    assert len(excerpts) > 1
    assert [text for text in excerpts if re.search("On this page|Download|Print this", text)] == []


def test_an_excerpt_marks_the_word_and_sets_its_maths(open_page):
    result = search(open_page, "households").filter(has_text="Energies").first
    expect(result.locator("mark").first).to_have_text(re.compile("household"))
    assert search(open_page, "softplus").locator("p.context mjx-container").count() > 0


def test_a_query_stays_text(open_page):
    page = open_page("search")
    page.locator(".bd-search-container input[name=q]").fill("<img src=x> (energy")
    page.keyboard.press("Enter")
    expect(page.locator(".search-summary")).not_to_be_empty()
    assert page.locator("#search-results img").count() == 0
