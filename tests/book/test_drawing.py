import numpy as np

from eigenbook.book import METHOD_COLOURS, ellipse_points, image_grid, tile


def test_ellipse_lies_at_the_mahalanobis_radius():
    mean, covariance = np.array([1, -2]), np.array([[3, 1], [1, 2]])
    offsets = ellipse_points(mean, covariance, radius=2).T - mean
    np.testing.assert_allclose(np.sum(offsets @ np.linalg.inv(covariance) * offsets, axis=1), 4)


def test_labels_sit_at_the_centres_of_their_images():
    images = np.arange(6.0).reshape(2, 3, 1, 1) * np.ones((5, 7))
    ax = image_grid(images, columns=list("abc"), rows=list("de")).axes
    centres = np.ix_(ax.get_yticks().astype(int), ax.get_xticks().astype(int))
    np.testing.assert_array_equal(tile(images)[centres], images[:, :, 2, 3])


def test_no_two_methods_share_a_colour():
    assert len(set(METHOD_COLOURS.values())) == len(METHOD_COLOURS)
