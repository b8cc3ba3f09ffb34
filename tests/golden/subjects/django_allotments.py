# gen-tests: --max-executions 2500 --seed 4
# With this seed, Python 3.11.2 and 3.11.17 give one suite, although their `http` packages differ.
from django import forms
from django.contrib.auth.decorators import login_required
from django.core.mail import send_mail
from django.db import models
from django.http import JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.views.decorators.http import require_POST


class Plot(models.Model):
    name = models.CharField(max_length=40)
    area = models.PositiveIntegerField()
    tenant = models.ForeignKey("auth.User", null=True, on_delete=models.SET_NULL)

    class Meta:
        app_label = "allotments"

    def rent(self) -> int:
        if self.area > 50:
            return 80
        return 30


class PlotForm(forms.ModelForm):
    class Meta:
        model = Plot
        fields = ("name", "area")

    def clean_area(self):
        if self.cleaned_data["area"] < 10:
            raise forms.ValidationError("too small to let")
        return self.cleaned_data["area"]


@require_POST
def add(request):
    form = PlotForm(request.POST)
    if not form.is_valid():
        return JsonResponse({"wrong": list(form.errors)}, status=400)
    return JsonResponse({"rent": form.save().rent()}, status=201)


@login_required
def claim(request, pk):
    plot = get_object_or_404(Plot, pk=pk)
    if plot.tenant is not None:
        return JsonResponse({"error": "taken"}, status=409)
    plot.tenant = request.user
    plot.save()
    send_mail("Plot claimed", plot.name, None, ["warden@example.com"])
    return JsonResponse({"name": plot.name})


urlpatterns = [path("plots/", add, name="add"), path("plots/<int:pk>/claim/", claim, name="claim")]
