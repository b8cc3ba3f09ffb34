# gen-tests: --max-executions 120 --call-timeout-ms 2000
import matplotlib.pyplot as plt


def draw_heights(ax, heights: list[int]):
    ax.plot(heights)
    ax.set_ylabel("metres")


def show_votes(yes: int, no: int) -> None:
    plt.bar(["yes", "no"], [yes, no])
    plt.title("carried" if yes > no else "lost")
