from threadpoolctl import threadpool_info, threadpool_limits

from eigenbook.threads import scipy_on_one_thread


def threads():
    return {pool["filepath"]: pool["num_threads"] for pool in threadpool_info()}


def test_only_the_blas_of_scipy_is_held_back_and_only_meanwhile():
    with threadpool_limits(2):
        before = threads()
        with scipy_on_one_thread():
            meanwhile = threads()
        assert threads() == before
    for path, count in meanwhile.items():
        assert count == (1 if "scipy.libs" in path or "scipy/.dylibs" in path else before[path])
