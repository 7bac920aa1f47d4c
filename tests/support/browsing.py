"""Steps that several browser tests take."""

TITLES = ".bb-rows .bb-row__title"


def search(page, text):
    page.locator(".bb-header [role=combobox]").wait_for()
    page.keyboard.press("/")
    page.keyboard.type(text)
    page.locator(".bb-header [role=listbox]:not([aria-busy]) ~ [role=status] a").wait_for()
    return page.locator(".bb-header .bb-hit")
