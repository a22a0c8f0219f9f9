"""The reader's journey in Firefox. Playwright drives only a build of its own, so this goes through WebDriver."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser import texts


@pytest.fixture
def firefox(site):
    program, driver = shutil.which("firefox") or shutil.which("firefox-esr"), shutil.which("geckodriver")
    if not (program and driver):
        assert not os.environ.get("CI"), "CI must have Firefox and geckodriver"
        pytest.skip("Firefox and geckodriver are not both on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    options.set_preference("ui.prefersReducedMotion", 1)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as opened:
        opened.set_window_size(1280, 1000)
        opened.get(next(word for word in site.run("login").stdout.split() if word.startswith("http")))
        yield opened


def test_a_scholar_reviews_describes_and_undoes(firefox, site, corpus):
    slug = corpus(texts.annotated(texts.POEMS[1:]), {"title": "New", "text": texts.plain(texts.POEMS[:1])})
    site.run("suggest", slug, "--kind", "inline")
    until = WebDriverWait(firefox, 60, 0.05, [StaleElementReferenceException]).until

    def found(selector):
        return until(lambda _: firefox.find_elements("css selector", selector))

    def press(*keys):
        ActionChains(firefox).send_keys(*keys).perform()

    def painted(name):
        return firefox.execute_script("return [...CSS.highlights.get(arguments[0])].map(String)", name)

    firefox.refresh()
    for title in (slug, "New"):
        until(lambda _, title=title: firefox.find_element("link text", title)).click()
    found("body[data-ready]")
    assert not found("#old-browser")[0].is_displayed()
    assert found(".underline.suggestion")[0].rect["width"] > 50
    press("j", "a")
    found(".chip.annotation.inline")
    assert painted("annotation-inline")[0].startswith("By the grey tide")

    line = found("#text [data-o]")[0]
    half = int(line.rect["width"] / 2) - 1
    ActionChains(firefox).move_to_element_with_offset(line, -half, 0).click_and_hold().move_by_offset(
        2 * half, 0
    ).release().perform()
    until(lambda _: found("#panel-kind")[0].text == "Selection")
    press("d", "Autumn")
    firefox.refresh()
    until(lambda _: firefox.switch_to.active_element.get_property("value") == "Autumn")
    press(Keys.ENTER)
    assert found(".chip.annotation.scd")[0].text == "Autumn"
    until(lambda _: painted("focus") == [texts.POEMS[0][0]])
    press("u")
    until(lambda _: not firefox.find_elements("css selector", ".chip.annotation.scd"))
