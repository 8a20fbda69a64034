import numpy as np
import pytest

from saddlesim.components.rotation import Frame, random_rotation


def test_a_random_rotation_is_orthogonal_and_follows_its_seed():
    rotation = random_rotation(50, seed=3)
    np.testing.assert_allclose(rotation @ rotation.T, np.eye(50), atol=1e-14)
    np.testing.assert_array_equal(random_rotation(50, seed=3), rotation)
    assert not np.allclose(random_rotation(50, seed=4), rotation)


@pytest.mark.parametrize("shape", [(5,), (5, 5)])
def test_a_frame_turns_plain_arrays_as_the_matrix_product_does(shape):
    rotation, given = random_rotation(5, seed=0), np.random.default_rng(1).standard_normal(shape)
    frame, matrix = Frame(rotation), np.diag(given) if given.ndim == 1 else given
    np.testing.assert_allclose(frame.turned_matrix(given), rotation @ matrix @ rotation.T, atol=1e-14)
    np.testing.assert_allclose(frame.turned(matrix[0]), rotation @ matrix[0], atol=1e-14)
    np.testing.assert_allclose(frame.turned_back(matrix[0]), rotation.T @ matrix[0], atol=1e-14)
