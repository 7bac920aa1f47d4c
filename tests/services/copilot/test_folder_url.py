from urllib.parse import urlencode

import pytest

from bankbook.model.finding import UsageError
from bankbook.services.copilot.folder_url import parse_folder_url
from support.graph import FOLDER, FOLDER_URL, LIBRARY

PATH = f"/sites/Eng/Shared Documents/{FOLDER}"


def in_onedrive(page="shared", **query):
    return f"https://contoso-my.sharepoint.com/{page}?{urlencode({'id': PATH} | query)}"


@pytest.mark.parametrize(
    "url",
    [
        f"{LIBRARY}/Forms/AllItems.aspx?id=%2Fsites%2FEng%2FShared%20Documents%2FRules%20%26%20more%2FBankbook&viewid=1",
        FOLDER_URL.replace(".com/", ".com/:f:/r/") + "?csf=1&web=1",
        f"https://contoso.sharepoint.com{PATH}/",
        in_onedrive(listurl=LIBRARY),
        in_onedrive("personal/ana/_layouts/15/onedrive.aspx", listUrl=LIBRARY),
    ],
)
def test_addresses_as_people_copy_them(url):
    assert str(parse_folder_url(url)) == FOLDER_URL


def test_a_librarys_top_and_a_folder_of_ones_own_in_onedrive():
    assert str(parse_folder_url(in_onedrive(id="", listurl=LIBRARY))) == LIBRARY
    own = "/personal/ana/Documents/Bankbook"
    assert str(parse_folder_url(in_onedrive("my", id=own))) == f"https://contoso-my.sharepoint.com{own}"


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("https://contoso.sharepoint.com/:f:/s/Eng/Ek3", "sharing link"),
        ("https://contoso.sharepoint.com/sites/Eng", "folder in a document library"),
        ("https://contoso.sharepoint.com/sites/Eng/SitePages/Home.aspx", "folder in a document library"),
        ("Documents", "folder in a document library"),
        ("https://[", "folder in a document library"),
        (f"https://..{PATH}", "folder in a document library"),
        (FOLDER_URL.replace(".com/", ".com.mcas.ms/"), "proxy's ending"),
        (FOLDER_URL.replace(".sharepoint.com/", "-sharepoint-com.proxy.example/"), "proxy's ending"),
        (f"https://eur01.safelinks.protection.outlook.com/?{urlencode({'url': FOLDER_URL})}", "Safe Links"),
        ("https://teams.microsoft.com/l/channel/19%3Aabc/General?groupId=1", "Open in SharePoint"),
        ("https://teams.cloud.microsoft/l/file/1", "Open in SharePoint"),
        (in_onedrive(), "folder's own site"),
        (in_onedrive(listurl=LIBRARY.replace(".com/", ".com.mcas.ms/")), "proxy's ending"),
        (in_onedrive(listurl="https://elsewhere.example/sites/Eng/Documents"), "not on SharePoint"),
        (in_onedrive(listurl="https://contoso.sharepoint.com@elsewhere.example/Documents"), "not on SharePoint"),
        (in_onedrive(listurl=LIBRARY.replace("https", "http")), "not on SharePoint"),
    ],
)
def test_an_address_that_names_no_folder_is_refused_with_advice(url, advice):
    with pytest.raises(UsageError, match=advice):
        parse_folder_url(url)
