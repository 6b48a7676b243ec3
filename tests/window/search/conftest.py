"""A gallery, and a user who has searched it."""

import shutil

import pytest

from fingerclass_gui.gallery import enrolment, naming
from fingerclass_gui.store.gallery import Gallery
from tests.support.galleries import impression, named_folder


@pytest.fixture(scope="module")
def enrolled(tmp_path_factory):
    """A folder with two impressions each of 101, 102 and 103, and a gallery of them."""
    folder = named_folder(tmp_path_factory.mktemp("fingers"), impressions=2)
    with Gallery.create(folder / "Lab.fpgallery") as gallery:
        enrolment.enrol_files(gallery, folder, naming.BY_NAME)
    return folder


@pytest.fixture
def gallery(enrolled, tmp_path):
    return shutil.copy(enrolled / "Lab.fpgallery", tmp_path)


@pytest.fixture
def searcher(launch, gallery, tmp_path):
    """A user who has searched for Inspect's print, a further impression of finger 101."""
    user = launch(impression(tmp_path / "latent.png", "LL-1", 7))
    user.answer(gallery)
    user.press("F6", "Ctrl+G")
    return user
